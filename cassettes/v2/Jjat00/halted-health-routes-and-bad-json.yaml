harness:
  format: 1
  about: what answers while halted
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
    body: '{"m":"HALT;1;19"}'
  response:
    status:
      code: 503
      message: Service Unavailable
    headers: {}
    body:
      string: '{"error":"E599","mensaje":"service halted"}'
  harness:
    row: 7992
    fidelity: parsed-json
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
    row: 7993
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{'
  response:
    status:
      code: 503
      message: Service Unavailable
    headers: {}
    body:
      string: '{"error":"E599","mensaje":"service halted"}'
  harness:
    row: 7994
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
    row: 7995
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
    row: 7996
    fidelity: parsed-json
version: 1
