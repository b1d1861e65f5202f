harness:
  format: 1
  about: HALT;1, then a reset in mid-sequence
  source:
    repository: Jjat00/frontier-caja-negra
    file: experimentos.jsonl
    commit: ff8152a00b7eae3e3b629c45bc590322439e7b5b
interactions:
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ALTA;Ana;50"}'
  response:
    status:
      code: 201
      message: Created
    headers: {}
    body:
      string: '{"cuentaId":"AC-0001"}'
  harness:
    row: 7984
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"HALT;1;19"}'
  response:
    status:
      code: 503
      message: Service Unavailable
    headers: {}
    body:
      string: '{"error":"E599","mensaje":"service halted"}'
  harness:
    row: 7985
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"PING;XX"}'
  response:
    status:
      code: 503
      message: Service Unavailable
    headers: {}
    body:
      string: '{"error":"E599","mensaje":"service halted"}'
  harness:
    row: 7986
    fidelity: parsed-json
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
    headers: {}
    body:
      string: '{"ok":true}'
  harness:
    row: 7987
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"PING;XX"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"pong":true}'
  harness:
    row: 7988
    fidelity: parsed-json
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
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E401","mensaje":"cuenta inexistente"}'
  harness:
    row: 7989
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ALTA;Beto;11"}'
  response:
    status:
      code: 201
      message: Created
    headers: {}
    body:
      string: '{"cuentaId":"AC-0001"}'
  harness:
    row: 7990
    fidelity: parsed-json
version: 1
