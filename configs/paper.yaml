# The published algorithms, with their published values and none of our additions.
# docs/algorithms.md says how far these were checked, where EvoSuite differs, and what departs.
#
# [WS]    Fraser and Arcuri, "Whole Test Suite Generation", TSE 2013
# [Dyna]  Panichella, Kifetew and Tonella, "Automated Test Case Generation as a Many-Objective
#         Optimisation Problem with Dynamic Selection of the Targets", TSE 2018
# [MIO]   Arcuri, "Test Suite Generation with the Many Independent Objective (MIO) Algorithm",
#         IST 2018
# [FD]    Pacheco, Lahiri, Ernst and Ball, "Feedback-directed Random Test Generation", ICSE 2007

# Our additions, turned off.
usage_analysis: false
seeds: false
learning: false
operand_hints: false
patterns: false
doubles: false
private_calls: false
mutation: false
boundary_goals: false
local_search: false
thrift: false
repeat_calls: false
copy_arguments: false
favour_short_tests: false
favour_late_calls: false
keep_all: true
value_mutation: 0
batch: 1
max_objectives: 1000000000
fresh_share: 0
archive_share: 0
suite_copy_rate: 0
mio_covered_rate: 0

# The shared operators.
max_test_length: 80             # [WS] L
initial_test_length: 80         # [WS] a random test has 1 to L statements
delete_rate: 0.3333333333333333 # [WS]
change_rate: 0.3333333333333333 # [WS]
insert_rate: 0.3333333333333333 # [WS]
statement_insertion: 0.5        # [WS]
crossover_rate: 0.75            # [WS] and [Dyna]
integer_step: 20                # [WS]

population: 50                  # [Dyna]
tournament: 10                  # [Dyna]

suite_population: 80            # [WS]
max_suite_size: 100             # [WS] N
initial_suite_size: 2           # [WS]
rank_bias: 1.7                  # [WS]
elite: 1                        # [WS]
test_insertion: 0.1             # [WS]

mio_focus: 0.5                  # [MIO] F
mio_random_rate: 0.5            # [MIO] Pr
mio_focused_random_rate: 0      # [MIO] Pr, from F on
mio_population: 10              # [MIO] n
mio_focused_population: 1       # [MIO] n, from F on
mio_mutations: 1                # [MIO] m
mio_focused_mutations: 10       # [MIO] m, from F on

repeat_rate: 0.1                # [FD]
max_repeats: 100                # [FD]
