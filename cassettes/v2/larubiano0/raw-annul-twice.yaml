harness:
  format: 1
  about: annulment; X-Req goes on after a reset
  source:
    repository: larubiano0/Frontier-challenge-2-black-box
    file: experimentos_trace.jsonl
    commit: d4ccb900c64e39e300363f189d4cb61ba5c189c6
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
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '21'
    body:
      string: '{"cuentaId":"AC-0001"}'
  harness:
    row: 23
    fidelity: bytes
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
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '22'
    body:
      string: '{"cuentaId":"AC-0002"}'
  harness:
    row: 24
    fidelity: bytes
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
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '23'
    body:
      string: '{"status":"recieved","operacionId":"OP-0001"}'
  harness:
    row: 25
    fidelity: bytes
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
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '24'
    body:
      string: '{"status":"recieved","operacionId":"OP-0002"}'
  harness:
    row: 26
    fidelity: bytes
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
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '25'
    body:
      string: '{"status":"recieved","operacionId":"OP-0003"}'
  harness:
    row: 27
    fidelity: bytes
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
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '26'
    body:
      string: '{"cuenta_id":"AC-0002","saldo":"800.00"}'
  harness:
    row: 28
    fidelity: bytes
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
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '27'
    body:
      string: '{"ok":true,"anulada":"OP-0003"}'
  harness:
    row: 29
    fidelity: bytes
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
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '28'
    body:
      string: '{"cuenta_id":"AC-0002","saldo":"400.00"}'
  harness:
    row: 30
    fidelity: bytes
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
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '29'
    body:
      string: '{"ok":false,"motivo":"ya anulada"}'
  harness:
    row: 31
    fidelity: bytes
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
    headers:
      Content-Type:
      - application/json; charset=utf-8
      X-Req:
      - '30'
    body:
      string: '{"cuenta_id":"AC-0001","saldo":"2100.00"}'
  harness:
    row: 32
    fidelity: bytes
version: 1
