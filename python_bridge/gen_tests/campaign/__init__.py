"""Many runs of several algorithms on several subjects, and the statistics over them."""
