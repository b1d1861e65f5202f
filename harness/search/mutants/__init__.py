"""Make wrong replicas and wrong answers on purpose, to see whether the gate notices."""
