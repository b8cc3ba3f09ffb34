# The defaults beside the best changes of tuning.yaml, on modules that played no part in development.
subjects:
  - idna.core
  - inflection
  - more_itertools.recipes
  - tabulate
  - validators.url
algorithms:
  - {name: defaults, algo: dynamosa}
  - {name: population 20, algo: dynamosa, population: 20}
  - {name: population 100, algo: dynamosa, population: 100}
runs: 5
budget: 2
mutants: 20
