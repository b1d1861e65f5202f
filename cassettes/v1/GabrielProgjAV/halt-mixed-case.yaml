harness:
  format: 1
  about: HALT confirms in any case
  source:
    repository: GabrielProgjAV/frontier-caja-negra
    file: experimentos.jsonl
    commit: 16a30b4d2c945a7a69fc24a77b742271adff2514
interactions:
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"HaLt;1;19"}'
  response:
    status:
      code: 503
      message: Service Unavailable
    headers: {}
    body:
      string: '{"error":"E599","mensaje":"service halted"}'
  harness:
    row: 4472
    fidelity: parsed-json
version: 1
