# The short version of algorithms.yaml, with our defaults beside the published parameters, and
# with MIO's focus starting at several points.
subjects: [ase.geometry.cell, ase.build.supercells]
algorithms:
  - {name: dynamosa-paper, algo: dynamosa, preset: paper}
  - {name: mio-paper, algo: mio, preset: paper}
  - {name: whole-suite-paper, algo: whole-suite, preset: paper}
  - {name: fd-random-paper, algo: fd-random, preset: paper}
  - {name: mio-paper-focus-0.1, algo: mio, preset: paper, mio_focus: 0.1}
  - {name: mio-paper-focus-0.9, algo: mio, preset: paper, mio_focus: 0.9}
  - dynamosa
  - mio
  - whole-suite
  - fd-random
runs: 10
budget: 10
mutants: 0
