harness:
  format: 1
  about: each command and error once, lock, unlock, annul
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
    body: '{"m":"PING;64"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"pong":true}'
  harness:
    row: 7942
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"PING;5X"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"pong":true}'
  harness:
    row: 7943
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ALTA;Lucia;83"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E202","mensaje":"control inválido"}'
  harness:
    row: 7944
    fidelity: parsed-json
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
    row: 7945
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
    row: 7946
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ALTA;Lucia;082"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E201","mensaje":"control mal formado"}'
  harness:
    row: 7947
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ALTA;Lucia;"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E104","mensaje":"segmento vacío"}'
  harness:
    row: 7948
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ALTA"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E103","mensaje":"falta control"}'
  harness:
    row: 7949
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"CONSULTB;AC-0001;30"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E301","mensaje":"comando desconocido ","sugerencia":"CONSULTA"}'
  harness:
    row: 7950
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"HELP;AC-0001;12"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E301","mensaje":"comando desconocido ","sugerencia":"HALT"}'
  harness:
    row: 7951
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ALTA;a;b;23"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E302","mensaje":"aridad inválida"}'
  harness:
    row: 7952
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
      string: '{"cuenta_id":"AC-0001","saldo":"0.00"}'
  harness:
    row: 7953
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"consulta;AC-0002;11"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"cuenta_id":"AC-0002","saldo":"0.00"}'
  harness:
    row: 7954
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"CONSULTA;AC-0009;87"}'
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E401","mensaje":"cuenta inexistente"}'
  harness:
    row: 7955
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"DEPOSITO;AC-0001;250000;86"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"status":"recieved","operacionId":"OP-0001"}'
  harness:
    row: 7956
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"DEPOSITO;AC-0001;007;70"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E303","mensaje":"monto inválido"}'
  harness:
    row: 7957
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"DEPOSITO;AC-0001;10000000000;63"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E303","mensaje":"monto inválido"}'
  harness:
    row: 7958
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;40000;86"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"status":"recieved","operacionId":"OP-0002"}'
  harness:
    row: 7959
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;100000;12"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers: {}
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 7960
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;100001;9"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers: {}
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 7961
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
    row: 7962
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0001;5;59"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E304","mensaje":"origen y destino iguales"}'
  harness:
    row: 7963
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0002;AC-0001;999999;38"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers: {}
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 7964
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
    row: 7965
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
      code: 423
      message: Locked
    headers: {}
    body:
      string: '{"error":"E510","mensaje":"cuenta bloqueada","intentos":1}'
  harness:
    row: 7966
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
      code: 423
      message: Locked
    headers: {}
    body:
      string: '{"error":"E510","mensaje":"cuenta bloqueada","intentos":2}'
  harness:
    row: 7967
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
      code: 423
      message: Locked
    headers: {}
    body:
      string: '{"error":"E510","mensaje":"cuenta bloqueada","intentos":3}'
  harness:
    row: 7968
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"DEPOSITO;AC-0001;1;28"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"status":"recieved","operacionId":"OP-0003"}'
  harness:
    row: 7969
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
      string: '{"status":"recieved","operacionId":"OP-0004"}'
  harness:
    row: 7970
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
    row: 7971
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
      string: '{"ok":false,"motivo":"ya anulada"}'
  harness:
    row: 7972
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ANULA;OP-0099;69"}'
  response:
    status:
      code: 404
      message: Not Found
    headers: {}
    body:
      string: '{"error":"E402","mensaje":"operación inexistente"}'
  harness:
    row: 7973
    fidelity: parsed-json
version: 1
