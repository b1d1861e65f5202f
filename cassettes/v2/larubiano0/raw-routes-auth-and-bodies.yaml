harness:
  format: 1
  about: routes, auth, malformed bodies; which answers carry X-Req
  source:
    repository: larubiano0/Frontier-challenge-2-black-box
    file: experimentos_trace.jsonl
    commit: d4ccb900c64e39e300363f189d4cb61ba5c189c6
interactions:
- request:
    method: POST
    uri: http://oracle.invalid/__reset
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
    body: null
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json; charset=utf-8
    body:
      string: '{"ok":true}'
  harness:
    row: 1
    fidelity: bytes
- request:
    method: GET
    uri: http://oracle.invalid/health
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
    body: null
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json; charset=utf-8
    body:
      string: '{"ok":true}'
  harness:
    row: 64
    fidelity: bytes
- request:
    method: GET
    uri: http://oracle.invalid/health
    headers: {}
    body: null
  response:
    status:
      code: 401
      message: Unauthorized
    headers:
      Content-Type:
      - application/json; charset=utf-8
    body:
      string: '{"error":"E001","mensaje":"no autorizado"}'
  harness:
    row: 65
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Content-Type:
      - application/json
    body: '{"m":"PING;64"}'
  response:
    status:
      code: 401
      message: Unauthorized
    headers:
      Content-Type:
      - application/json; charset=utf-8
    body:
      string: '{"error":"E001","mensaje":"no autorizado"}'
  harness:
    row: 66
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer wrong
      Content-Type:
      - application/json
    body: '{"m":"PING;64"}'
  response:
    status:
      code: 401
      message: Unauthorized
    headers:
      Content-Type:
      - application/json; charset=utf-8
    body:
      string: '{"error":"E001","mensaje":"no autorizado"}'
  harness:
    row: 67
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/__reset
    headers: {}
    body: null
  response:
    status:
      code: 401
      message: Unauthorized
    headers:
      Content-Type:
      - application/json; charset=utf-8
    body:
      string: '{"error":"E001","mensaje":"no autorizado"}'
  harness:
    row: 68
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/__reset
    headers:
      Authorization:
      - Bearer wrong
    body: null
  response:
    status:
      code: 401
      message: Unauthorized
    headers:
      Content-Type:
      - application/json; charset=utf-8
    body:
      string: '{"error":"E001","mensaje":"no autorizado"}'
  harness:
    row: 69
    fidelity: bytes
- request:
    method: GET
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
    body: null
  response:
    status:
      code: 404
      message: Not Found
    headers:
      Content-Type:
      - application/json; charset=utf-8
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 70
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/nope
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{}'
  response:
    status:
      code: 404
      message: Not Found
    headers:
      Content-Type:
      - application/json; charset=utf-8
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 71
    fidelity: bytes
- request:
    method: GET
    uri: http://oracle.invalid/
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
    body: null
  response:
    status:
      code: 404
      message: Not Found
    headers:
      Content-Type:
      - application/json; charset=utf-8
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 73
    fidelity: bytes
- request:
    method: GET
    uri: http://oracle.invalid/__reset
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
    body: null
  response:
    status:
      code: 404
      message: Not Found
    headers:
      Content-Type:
      - application/json; charset=utf-8
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 74
    fidelity: bytes
- request:
    method: PUT
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"PING;64"}'
  response:
    status:
      code: 404
      message: Not Found
    headers:
      Content-Type:
      - application/json; charset=utf-8
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 75
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/health
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{}'
  response:
    status:
      code: 404
      message: Not Found
    headers:
      Content-Type:
      - application/json; charset=utf-8
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 76
    fidelity: bytes
- request:
    method: GET
    uri: http://oracle.invalid/nope
    headers: {}
    body: null
  response:
    status:
      code: 404
      message: Not Found
    headers:
      Content-Type:
      - application/json; charset=utf-8
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 77
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: not json
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '58'
    body:
      string: '{"error":"E100","mensaje":"json inválido"}'
  harness:
    row: 78
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '59'
    body:
      string: '{"error":"E102","mensaje":"falta m"}'
  harness:
    row: 79
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":5}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '60'
    body:
      string: '{"error":"E102","mensaje":"falta m"}'
  harness:
    row: 80
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":""}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '61'
    body:
      string: '{"error":"E103","mensaje":"falta control"}'
  harness:
    row: 81
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"PING"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '62'
    body:
      string: '{"error":"E103","mensaje":"falta control"}'
  harness:
    row: 82
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":null}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '63'
    body:
      string: '{"error":"E102","mensaje":"falta m"}'
  harness:
    row: 83
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '[1,2]'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '64'
    body:
      string: '{"error":"E102","mensaje":"falta m"}'
  harness:
    row: 84
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
    body: null
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '65'
    body:
      string: '{"error":"E100","mensaje":"json inválido"}'
  harness:
    row: 85
    fidelity: bytes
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
      - '66'
    body:
      string: '{"pong":true}'
  harness:
    row: 86
    fidelity: bytes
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
      - '67'
    body:
      string: '{"pong":true}'
  harness:
    row: 87
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"PING;64","x":1}'
  response:
    status:
      code: 200
      message: OK
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '68'
    body:
      string: '{"pong":true}'
  harness:
    row: 88
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"M":"PING;64"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '69'
    body:
      string: '{"error":"E102","mensaje":"falta m"}'
  harness:
    row: 89
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":["PING;64"]}'
  response:
    status:
      code: 400
      message: Bad Request
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '70'
    body:
      string: '{"error":"E102","mensaje":"falta m"}'
  harness:
    row: 90
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/msg/
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"PING;64"}'
  response:
    status:
      code: 404
      message: Not Found
    headers:
      Content-Type:
      - application/json; charset=utf-8
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 91
    fidelity: bytes
- request:
    method: POST
    uri: http://oracle.invalid/MSG
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"PING;64"}'
  response:
    status:
      code: 404
      message: Not Found
    headers:
      Content-Type:
      - application/json; charset=utf-8
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 92
    fidelity: bytes
version: 1
