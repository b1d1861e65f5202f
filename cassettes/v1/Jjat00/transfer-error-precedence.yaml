harness:
  format: 1
  about: E303, E304, E401, E506, E507 in pairs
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
    row: 863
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
    row: 864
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
    row: 865
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0009;AC-0009;10;43"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E304","mensaje":"origen y destino iguales"}'
  harness:
    row: 866
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0001;0;74"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E303","mensaje":"monto inválido"}'
  harness:
    row: 867
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0009;AC-0002;0;63"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E303","mensaje":"monto inválido"}'
  harness:
    row: 868
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0001;500000;80"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E304","mensaje":"origen y destino iguales"}'
  harness:
    row: 869
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;XYZ;AC-0002;10;59"}'
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E401","mensaje":"cuenta inexistente"}'
  harness:
    row: 870
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0002;AC-0001;100000;40"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers: {}
    body:
      string: '{"error":"E507","mensaje":"saldo insuficiente"}'
  harness:
    row: 871
    fidelity: parsed-json
version: 1
