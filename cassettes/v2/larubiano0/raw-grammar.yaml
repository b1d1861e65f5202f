harness:
  format: 1
  about: case, blanks, empty segments, suggestion
  source:
    repository: larubiano0/Frontier-challenge-2-black-box
    file: tests/golden/v2/h007-grammar.json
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
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '71'
    body:
      string: '{"cuentaId":"AC-0001"}'
  harness:
    row: 94
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ping;64"}'
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '72'
    body:
      string: '{"pong":true}'
  harness:
    row: 95
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":" PING;64"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '74'
    body:
      string: '{"error":"E301","mensaje":"comando desconocido ","sugerencia":"PING"}'
  harness:
    row: 97
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"PING;;64"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '76'
    body:
      string: '{"error":"E104","mensaje":"segmento vacío"}'
  harness:
    row: 99
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"PING;x;64"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '77'
    body:
      string: '{"error":"E302","mensaje":"aridad inválida"}'
  harness:
    row: 100
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"PING;"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '79'
    body:
      string: '{"error":"E104","mensaje":"segmento vacío"}'
  harness:
    row: 102
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"PING;１２"}'
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '85'
    body:
      string: '{"pong":true}'
  harness:
    row: 108
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":";"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      X-Req:
      - '87'
    body:
      string: '{"error":"E104","mensaje":"segmento vacío"}'
  harness:
    row: 110
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"CONSULTA;ac-0001;14"}'
  response:
    status:
      code: 404
      message: Not Found
    headers:
      X-Req:
      - '88'
    body:
      string: '{"error":"E401","mensaje":"cuenta inexistente"}'
  harness:
    row: 111
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"CONSULTA;AC-0001;014"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      X-Req:
      - '89'
    body:
      string: '{"error":"E201","mensaje":"control mal formado"}'
  harness:
    row: 112
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"CONSULTA;AC-0001 ;14"}'
  response:
    status:
      code: 404
      message: Not Found
    headers:
      X-Req:
      - '91'
    body:
      string: '{"error":"E401","mensaje":"cuenta inexistente"}'
  harness:
    row: 114
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"consulta;AC-0001;14"}'
  response:
    status:
      code: 200
      message: OK
    headers:
      X-Req:
      - '93'
    body:
      string: '{"cuenta_id":"AC-0001","saldo":"0.00"}'
  harness:
    row: 116
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ALTA;Mateo;03"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      X-Req:
      - '99'
    body:
      string: '{"error":"E202","mensaje":"control inválido"}'
  harness:
    row: 122
    fidelity: bytes
version: 1
