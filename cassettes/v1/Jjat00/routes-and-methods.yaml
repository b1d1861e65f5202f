harness:
  format: 1
  about: known and unknown routes, methods, query string
  source:
    repository: Jjat00/frontier-caja-negra
    file: experimentos.jsonl
    commit: 6fdec264402d6219da32e079fd382e417e8720a6
interactions:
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
    headers: {}
    body:
      string: '{"ok":true}'
  harness:
    row: 3
    fidelity: parsed-json
- request:
    method: GET
    uri: http://oracle.invalid/noexiste
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
    body: null
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 7
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/noexiste
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
    body: null
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 8
    fidelity: parsed-json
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
    headers: {}
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 9
    fidelity: parsed-json
- request:
    method: GET
    uri: http://oracle.invalid/openapi.json
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
    body: null
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 144
    fidelity: parsed-json
- request:
    method: GET
    uri: http://oracle.invalid/docs
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
    body: null
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 145
    fidelity: parsed-json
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
    headers: {}
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 148
    fidelity: parsed-json
- request:
    method: PUT
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
    body: null
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 1158
    fidelity: parsed-json
- request:
    method: DELETE
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
    body: null
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 1159
    fidelity: parsed-json
- request:
    method: PATCH
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
    body: null
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 1160
    fidelity: parsed-json
- request:
    method: OPTIONS
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
    body: null
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 1161
    fidelity: parsed-json
- request:
    method: HEAD
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
    body: null
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: ''
  harness:
    row: 1162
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
    headers: {}
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 1163
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/health
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
    body: null
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 1164
    fidelity: parsed-json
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
    headers: {}
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 1165
    fidelity: parsed-json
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
    headers: {}
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 1166
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg?x=1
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
    headers: {}
    body:
      string: '{"pong":true}'
  harness:
    row: 1167
    fidelity: parsed-json
version: 1
