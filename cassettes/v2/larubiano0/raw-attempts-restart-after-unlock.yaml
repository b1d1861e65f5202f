harness:
  format: 1
  about: E510 intentos starts again after a deposit
  source:
    repository: larubiano0/Frontier-challenge-2-black-box
    file: tests/golden/v2/h010-d1-intentos-reset.json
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
    body: '{"m":"ALTA;Lucia;82"}'
  response:
    status:
      code: 201
      message: Created
    headers:
      X-Req:
      - '2269'
    body:
      string: '{"cuentaId":"AC-0001"}'
  harness:
    row: 2319
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ALTA;Mateo;3"}'
  response:
    status:
      code: 201
      message: Created
    headers:
      X-Req:
      - '2270'
    body:
      string: '{"cuentaId":"AC-0002"}'
  harness:
    row: 2320
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"DEPOSITO;AC-0001;250000;86"}'
  response:
    status:
      code: 200
      message: OK
    headers:
      X-Req:
      - '2271'
    body:
      string: '{"status":"recieved","operacionId":"OP-0001"}'
  harness:
    row: 2321
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;100000;12"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers:
      X-Req:
      - '2272'
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 2322
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;100000;12"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers:
      X-Req:
      - '2273'
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 2323
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;100000;12"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers:
      X-Req:
      - '2274'
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 2324
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;40000;86"}'
  response:
    status:
      code: 423
      message: Locked
    headers:
      X-Req:
      - '2275'
    body:
      string: '{"error":"E510","mensaje":"cuenta bloqueada","intentos":1}'
  harness:
    row: 2325
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;40000;86"}'
  response:
    status:
      code: 423
      message: Locked
    headers:
      X-Req:
      - '2276'
    body:
      string: '{"error":"E510","mensaje":"cuenta bloqueada","intentos":2}'
  harness:
    row: 2326
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"DEPOSITO;AC-0001;1;28"}'
  response:
    status:
      code: 200
      message: OK
    headers:
      X-Req:
      - '2277'
    body:
      string: '{"status":"recieved","operacionId":"OP-0002"}'
  harness:
    row: 2327
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;100000;12"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers:
      X-Req:
      - '2278'
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 2328
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;100000;12"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers:
      X-Req:
      - '2279'
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 2329
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;100000;12"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers:
      X-Req:
      - '2280'
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 2330
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;40000;86"}'
  response:
    status:
      code: 423
      message: Locked
    headers:
      X-Req:
      - '2281'
    body:
      string: '{"error":"E510","mensaje":"cuenta bloqueada","intentos":1}'
  harness:
    row: 2331
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;40000;86"}'
  response:
    status:
      code: 423
      message: Locked
    headers:
      X-Req:
      - '2282'
    body:
      string: '{"error":"E510","mensaje":"cuenta bloqueada","intentos":2}'
  harness:
    row: 2332
    fidelity: bytes
version: 1
