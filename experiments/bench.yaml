# What ./dev bench runs: the corpus at several budgets, beside an installed Pynguin.
subjects:
  - ase.build.supercells
  - ase.geometry.cell
  - boltons.strutils
  - cachetools
  - dateutil.relativedelta
  - docstring_parser.google
  - dotenv.main
  - humanize.time
  - isodate.isoduration
  - jsonpatch
  - packaging.specifiers
  - schedule
  - semver.version
  - slugify.slugify
  - sortedcontainers.sortedlist
  - toolz.itertoolz
algorithms:
  - {name: gen-tests 0.5 s, algo: dynamosa, budget: 0.5}
  - {name: gen-tests 2 s, algo: dynamosa, budget: 2}
  - {name: gen-tests 8 s, algo: dynamosa}
  - {name: Pynguin 2 s, tool: pynguin, budget: 2, flags: &tuned [--type-tracing, "0.05", --subtype-inference, STRING]}
  - {name: Pynguin 8 s, tool: pynguin, flags: *tuned}
runs: 1
budget: 8
mutants: 30
