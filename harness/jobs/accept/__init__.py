"""Run `harness accept`: store reviewed differences as rules, or as pins beside the cassettes."""
