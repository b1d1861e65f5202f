"""Shadow live traffic: clients get the oracle's answers, and the replica's are compared.

Two processes, so that comparing never takes Python's one turn from a client. In the first, `front`
passes each request on and puts the exchange into a bounded queue. In the second, `worker` takes
them in the order of `schedule`, and `mirror` sends and judges them. `sessions` holds the links for
as long as they are used, and `examples` turns what differs into cassettes.
"""
