harness:
  format: 1
  about: E303 neither adds nor clears a strike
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
    body: '{"m":"ALTA;Lucia;82"}'
  response:
    status:
      code: 201
      message: Created
    headers: {}
    body:
      string: '{"cuentaId":"AC-0001"}'
  harness:
    row: 7813
    fidelity: parsed-json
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
    headers: {}
    body:
      string: '{"cuentaId":"AC-0002"}'
  harness:
    row: 7814
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"DEPOSITO;AC-0002;100000;22"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"status":"recieved","operacionId":"OP-0001"}'
  harness:
    row: 7815
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;60000;32"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers: {}
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 7816
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;60000;32"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers: {}
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 7817
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;0;44"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E303","mensaje":"monto inválido"}'
  harness:
    row: 7818
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;60000;32"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers: {}
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 7819
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;60000;32"}'
  response:
    status:
      code: 423
      message: Locked
    headers: {}
    body:
      string: '{"error":"E510","mensaje":"cuenta bloqueada","intentos":1}'
  harness:
    row: 7820
    fidelity: parsed-json
version: 1
