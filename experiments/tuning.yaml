# The defaults beside one change at a time, on the corpus modules that a short search leaves unfinished.
subjects:
  - cachetools
  - dateutil.relativedelta
  - docstring_parser.google
  - humanize.time
  - jsonpatch
  - packaging.specifiers
  - schedule
  - sortedcontainers.sortedlist
algorithms:
  - {name: defaults, algo: dynamosa}
  - {name: population 20, algo: dynamosa, population: 20}
  - {name: population 100, algo: dynamosa, population: 100}
  - {name: length 24, algo: dynamosa, max_test_length: 24}
  - {name: no constants, algo: dynamosa, constants: false}
  - {name: no local search, algo: dynamosa, local_search: false}
  - {name: mutation share 0.6, algo: dynamosa, mutation_share: 0.6}
runs: 5
budget: 2
mutants: 20
