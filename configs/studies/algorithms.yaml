# The four algorithms with their published parameters: 320 runs, 80 core-hours.
# pip install ase, and add a `slurm` block to run it on a cluster.
subjects: [ase.geometry.cell, ase.build.supercells]
algorithms: [dynamosa, mio, whole-suite, fd-random]
options: {preset: paper}
runs: 40
budget: 900
