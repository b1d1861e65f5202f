harness:
  format: 1
  about: blank m, newline in the control
  source:
    repository: larubiano0/Frontier-challenge-2-black-box
    file: tests/golden/v2/h003-limits.json
    commit: d4ccb900c64e39e300363f189d4cb61ba5c189c6
interactions:
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"   "}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      X-Req:
      - '2737'
    body:
      string: '{"error":"E103","mensaje":"falta control"}'
  harness:
    row: 2794
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"PING;64\n"}'
  response:
    status:
      code: 200
      message: OK
    headers:
      X-Req:
      - '2739'
    body:
      string: '{"pong":true}'
  harness:
    row: 2796
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ALTA;Lucia;82\n"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      X-Req:
      - '2741'
    body:
      string: '{"error":"E201","mensaje":"control mal formado"}'
  harness:
    row: 2798
    fidelity: bytes
version: 1
