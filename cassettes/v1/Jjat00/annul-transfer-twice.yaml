harness:
  format: 1
  about: destination goes negative; second annulment changes nothing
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
    row: 888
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
    row: 889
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
    row: 890
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;50000;59"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"status":"recieved","operacionId":"OP-0002"}'
  harness:
    row: 891
    fidelity: parsed-json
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
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"status":"recieved","operacionId":"OP-0003"}'
  harness:
    row: 892
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ANULA;OP-0002;69"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"ok":true,"anulada":"OP-0002"}'
  harness:
    row: 893
    fidelity: parsed-json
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
    headers: {}
    body:
      string: '{"cuenta_id":"AC-0002","saldo":-50000}'
  harness:
    row: 894
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ANULA;OP-0002;69"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"ok":false,"motivo":"ya anulada"}'
  harness:
    row: 895
    fidelity: parsed-json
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
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"ok":true,"anulada":"OP-0003"}'
  harness:
    row: 896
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
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"cuenta_id":"AC-0001","saldo":900000}'
  harness:
    row: 897
    fidelity: parsed-json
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
    headers: {}
    body:
      string: '{"cuenta_id":"AC-0002","saldo":0}'
  harness:
    row: 898
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0002;AC-0001;1;37"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers: {}
    body:
      string: '{"error":"E507","mensaje":"saldo insuficiente"}'
  harness:
    row: 899
    fidelity: parsed-json
version: 1
