harness:
  format: 1
  about: limit before balance; same account, missing accounts, bad amounts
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
    row: 802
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
    row: 803
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"DEPOSITO;AC-0001;100000;6"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"status":"recieved","operacionId":"OP-0001"}'
  harness:
    row: 804
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;119999;58"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers: {}
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 805
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"DEPOSITO;AC-0001;200000;27"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"status":"recieved","operacionId":"OP-0002"}'
  harness:
    row: 806
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;119999;58"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers: {}
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 807
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;120000;55"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers: {}
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 808
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;120001;52"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers: {}
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 809
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0001;10;22"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E304","mensaje":"origen y destino iguales"}'
  harness:
    row: 810
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0009;10;47"}'
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E401","mensaje":"cuenta inexistente"}'
  harness:
    row: 811
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0009;AC-0001;10;18"}'
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E401","mensaje":"cuenta inexistente"}'
  harness:
    row: 812
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0008;AC-0009;10;92"}'
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E401","mensaje":"cuenta inexistente"}'
  harness:
    row: 813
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
    row: 814
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;-1;41"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E303","mensaje":"monto inválido"}'
  harness:
    row: 815
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;1.5;95"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E303","mensaje":"monto inválido"}'
  harness:
    row: 816
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0009;AC-0002;500000;60"}'
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E401","mensaje":"cuenta inexistente"}'
  harness:
    row: 817
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0002;AC-0001;500000;27"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers: {}
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 818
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
      string: '{"cuenta_id":"AC-0001","saldo":300000}'
  harness:
    row: 819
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
    row: 820
    fidelity: parsed-json
version: 1
