harness:
  format: 1
  about: 98 not 1, 97 not 0
  source:
    repository: Jjat00/frontier-caja-negra
    file: experimentos.jsonl
    commit: 6fdec264402d6219da32e079fd382e417e8720a6
interactions:
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"CONSULTA;AC-0070;98"}'
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E401","mensaje":"cuenta inexistente"}'
  harness:
    row: 699
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"CONSULTA;AC-0070;1"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E202","mensaje":"control inválido"}'
  harness:
    row: 700
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"CONSULTA;AC-0038;97"}'
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E401","mensaje":"cuenta inexistente"}'
  harness:
    row: 701
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"CONSULTA;AC-0038;0"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E202","mensaje":"control inválido"}'
  harness:
    row: 702
    fidelity: parsed-json
version: 1
