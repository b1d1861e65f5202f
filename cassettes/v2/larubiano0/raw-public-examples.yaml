harness:
  format: 1
  about: public examples, raw text and headers
  source:
    repository: larubiano0/Frontier-challenge-2-black-box
    file: experimentos_trace.jsonl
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
    body: '{"m":"PING;64"}'
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '1'
    body:
      string: '{"pong":true}'
  harness:
    row: 2
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ALTA;Lucia;83"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '2'
    body:
      string: '{"error":"E202","mensaje":"control inválido"}'
  harness:
    row: 3
    fidelity: bytes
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
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '3'
    body:
      string: '{"cuentaId":"AC-0001"}'
  harness:
    row: 4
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
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '4'
    body:
      string: '{"cuentaId":"AC-0002"}'
  harness:
    row: 5
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"CONSULTA;AC-0001;14"}'
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '5'
    body:
      string: '{"cuenta_id":"AC-0001","saldo":"0.00"}'
  harness:
    row: 6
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
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '6'
    body:
      string: '{"status":"recieved","operacionId":"OP-0001"}'
  harness:
    row: 7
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
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '7'
    body:
      string: '{"status":"recieved","operacionId":"OP-0002"}'
  harness:
    row: 8
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"CONSULTA;AC-0002;11"}'
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '8'
    body:
      string: '{"cuenta_id":"AC-0002","saldo":"400.00"}'
  harness:
    row: 9
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;120000;55"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '9'
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 10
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
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '10'
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 11
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"CONSULTa;AC-0001;14"}'
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '11'
    body:
      string: '{"cuenta_id":"AC-0001","saldo":"2100.00"}'
  harness:
    row: 12
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"SALDOS;AC-0001;38"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '12'
    body:
      string: '{"error":"E301","mensaje":"comando desconocido "}'
  harness:
    row: 13
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ANULA;OP-0003;66"}'
  response:
    status:
      code: 404
      message: Not Found
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '13'
    body:
      string: '{"error":"E402","mensaje":"operación inexistente"}'
  harness:
    row: 14
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ANULA;OP-0003;66"}'
  response:
    status:
      code: 404
      message: Not Found
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '14'
    body:
      string: '{"error":"E402","mensaje":"operación inexistente"}'
  harness:
    row: 15
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"CONSULTA;AC-0009;87"}'
  response:
    status:
      code: 404
      message: Not Found
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '15'
    body:
      string: '{"error":"E401","mensaje":"cuenta inexistente"}'
  harness:
    row: 16
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0002;AC-0001;50000;23"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '16'
    body:
      string: '{"error":"E507","mensaje":"saldo insuficiente"}'
  harness:
    row: 17
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"DEPOSITO;AC-0002;700;5X"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '17'
    body:
      string: '{"error":"E201","mensaje":"control mal formado"}'
  harness:
    row: 18
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"DEPOSITO;AC-0002;700;35"}'
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '18'
    body:
      string: '{"status":"recieved","operacionId":"OP-0003"}'
  harness:
    row: 19
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"CONSULTA;AC-0002;11"}'
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '19'
    body:
      string: '{"cuenta_id":"AC-0002","saldo":"407.00"}'
  harness:
    row: 20
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ALTA;Lucia;Gomez;11"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '20'
    body:
      string: '{"error":"E302","mensaje":"aridad inválida"}'
  harness:
    row: 21
    fidelity: bytes
version: 1
