harness:
  format: 1
  about: missing, wrong and misspelt Authorization; route checked before auth
  source:
    repository: Jjat00/frontier-caja-negra
    file: experimentos.jsonl
    commit: 6fdec264402d6219da32e079fd382e417e8720a6
interactions:
- request:
    method: GET
    uri: http://oracle.invalid/health
    headers: {}
    body: null
  response:
    status:
      code: 401
      message: Unauthorized
    headers: {}
    body:
      string: '{"error":"E001","mensaje":"no autorizado"}'
  harness:
    row: 1
    fidelity: parsed-json
- request:
    method: GET
    uri: http://oracle.invalid/health
    headers:
      Authorization:
      - Bearer wrong
    body: null
  response:
    status:
      code: 401
      message: Unauthorized
    headers: {}
    body:
      string: '{"error":"E001","mensaje":"no autorizado"}'
  harness:
    row: 2
    fidelity: parsed-json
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
    headers: {}
    body:
      string: '{"error":"E001","mensaje":"no autorizado"}'
  harness:
    row: 4
    fidelity: parsed-json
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
    headers: {}
    body:
      string: '{"error":"E001","mensaje":"no autorizado"}'
  harness:
    row: 5
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/__reset
    headers: {}
    body: null
  response:
    status:
      code: 401
      message: Unauthorized
    headers: {}
    body:
      string: '{"error":"E001","mensaje":"no autorizado"}'
  harness:
    row: 6
    fidelity: parsed-json
- request:
    method: GET
    uri: http://oracle.invalid/noexiste
    headers: {}
    body: null
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E404","mensaje":"ruta desconocida"}'
  harness:
    row: 141
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/noexiste
    headers:
      Authorization:
      - Bearer wrong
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
    row: 142
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"PING;64"}'
  response:
    status:
      code: 401
      message: Unauthorized
    headers: {}
    body:
      string: '{"error":"E001","mensaje":"no autorizado"}'
  harness:
    row: 1153
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Token ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"PING;64"}'
  response:
    status:
      code: 401
      message: Unauthorized
    headers: {}
    body:
      string: '{"error":"E001","mensaje":"no autorizado"}'
  harness:
    row: 1154
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"PING;64"}'
  response:
    status:
      code: 401
      message: Unauthorized
    headers: {}
    body:
      string: '{"error":"E001","mensaje":"no autorizado"}'
  harness:
    row: 1155
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer  ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"PING;64"}'
  response:
    status:
      code: 401
      message: Unauthorized
    headers: {}
    body:
      string: '{"error":"E001","mensaje":"no autorizado"}'
  harness:
    row: 1156
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/__reset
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
    headers: {}
    body:
      string: '{"error":"E001","mensaje":"no autorizado"}'
  harness:
    row: 1168
    fidelity: parsed-json
version: 1
