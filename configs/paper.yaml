# The published algorithms, with their published values and none of our additions.
# docs/algorithms.md gives the sources and the departures that remain.
usage_analysis: false
seeds: false
learning: false
operand_hints: false
patterns: false
private_calls: false
mutation: false
boundary_goals: false
local_search: false
thrift: false
keep_all: true
value_mutation: 0

max_test_length: 80
initial_test_length: 40
statement_insertion: 0.5
crossover_rate: 0.75
integer_step: 20
batch: 1

population: 50
tournament: 10
max_objectives: 1000000000
fresh_share: 0
archive_share: 0

suite_population: 80
max_suite_size: 100
initial_suite_size: 2
rank_bias: 1.7
elite: 1
test_insertion: 0.1
suite_copy_rate: 0

mio_focus: 0.5
mio_random_rate: 0.5
mio_focused_random_rate: 0
mio_covered_rate: 0
mio_population: 10
mio_focused_population: 1
mio_mutations: 1
mio_focused_mutations: 10

repeat_rate: 0.1
max_repeats: 100
