# Generated suites beside the maintainers' own, each on a fault that the next release fixed.
# First run: python experiments/fetch_releases.py
subjects:
  - name: cachetools.lru
    target: cachetools/lru.py
    folder: ../../build/releases/cachetools
    faulty: 4.2.0
    fixed: 4.2.1
    tests: tests/test_lru.py
  - name: humanize.filesize
    target: src/humanize/filesize.py
    folder: ../../build/releases/humanize
    faulty: 4.12.0
    fixed: 4.12.1
    tests: tests/test_filesize.py
  - name: semver
    target: semver.py
    folder: ../../build/releases/semver
    faulty: 2.10.1
    fixed: 2.10.2
    tests: test_semver.py
  - name: toolz.itertoolz
    target: toolz/itertoolz.py
    folder: ../../build/releases/toolz
    faulty: 1.0.0
    fixed: 1.1.0
    tests: toolz/tests/test_itertoolz.py
algorithms:
  - {name: dynamosa, seeds: false} # so that it cannot copy the maintainers' inputs
  - {name: maintainers, tests: tests}
runs: 5
budget: 5
mutants: 60
