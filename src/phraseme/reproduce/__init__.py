"""Training and scoring on the public benchmarks, beside the published figures."""
