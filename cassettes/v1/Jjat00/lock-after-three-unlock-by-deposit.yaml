harness:
  format: 1
  about: retries stay locked; a deposit unlocks
  source:
    repository: Jjat00/frontier-caja-negra
    file: experimentos.jsonl
    commit: 6fdec264402d6219da32e079fd382e417e8720a6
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
    row: 1052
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
      string: '{"cuentaId":"AC-0002"}'
  harness:
    row: 1053
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"DEPOSITO;AC-0001;900000;77"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"status":"recieved","operacionId":"OP-0001"}'
  harness:
    row: 1054
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;500000;96"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers: {}
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 1055
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;500000;96"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers: {}
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 1056
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;500000;96"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers: {}
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 1057
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;10;13"}'
  response:
    status:
      code: 409
      message: Conflict
    headers: {}
    body:
      string: '{"error":"E510","mensaje":"cuenta bloqueada"}'
  harness:
    row: 1058
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;10;13"}'
  response:
    status:
      code: 409
      message: Conflict
    headers: {}
    body:
      string: '{"error":"E510","mensaje":"cuenta bloqueada"}'
  harness:
    row: 1059
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;10;13"}'
  response:
    status:
      code: 409
      message: Conflict
    headers: {}
    body:
      string: '{"error":"E510","mensaje":"cuenta bloqueada"}'
  harness:
    row: 1060
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;10;13"}'
  response:
    status:
      code: 409
      message: Conflict
    headers: {}
    body:
      string: '{"error":"E510","mensaje":"cuenta bloqueada"}'
  harness:
    row: 1061
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"DEPOSITO;AC-0001;5;16"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"status":"recieved","operacionId":"OP-0002"}'
  harness:
    row: 1062
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;10;13"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"status":"recieved","operacionId":"OP-0003"}'
  harness:
    row: 1063
    fidelity: parsed-json
version: 1
