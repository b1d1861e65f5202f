harness:
  format: 1
  about: invalid bytes become U+FFFD; same-holder exemption in v1
  source:
    repository: GabrielProgjAV/frontier-caja-negra
    file: experimentos.jsonl
    commit: 16a30b4d2c945a7a69fc24a77b742271adff2514
interactions:
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: !!binary |
      eyJtIjoiQUxUQTv/Ozg1In0=
  response:
    status:
      code: 201
      message: Created
    headers: {}
    body:
      string: '{"cuentaId":"AC-0001"}'
  harness:
    row: 4674
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: !!binary |
      eyJtIjoiQUxUQTv+Ozg1In0=
  response:
    status:
      code: 201
      message: Created
    headers: {}
    body:
      string: '{"cuentaId":"AC-0002"}'
  harness:
    row: 4675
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
    row: 4676
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0002;150000;71"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"status":"recieved","operacionId":"OP-0002"}'
  harness:
    row: 4677
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ALTA;�;85"}'
  response:
    status:
      code: 201
      message: Created
    headers: {}
    body:
      string: '{"cuentaId":"AC-0003"}'
  harness:
    row: 4678
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0001;AC-0003;150000;87"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"status":"recieved","operacionId":"OP-0003"}'
  harness:
    row: 4679
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: !!binary |
      eyJtIjoiQUxUQTv//js4NSJ9
  response:
    status:
      code: 201
      message: Created
    headers: {}
    body:
      string: '{"cuentaId":"AC-0004"}'
  harness:
    row: 4680
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ALTA;��;85"}'
  response:
    status:
      code: 201
      message: Created
    headers: {}
    body:
      string: '{"cuentaId":"AC-0005"}'
  harness:
    row: 4681
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"DEPOSITO;AC-0004;900000;28"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"status":"recieved","operacionId":"OP-0004"}'
  harness:
    row: 4682
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0004;AC-0005;150000;57"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"status":"recieved","operacionId":"OP-0005"}'
  harness:
    row: 4683
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: !!binary |
      eyJtIjoiQUxUQTvxOzg1In0=
  response:
    status:
      code: 201
      message: Created
    headers: {}
    body:
      string: '{"cuentaId":"AC-0006"}'
  harness:
    row: 4684
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"ALTA;ñ;85"}'
  response:
    status:
      code: 201
      message: Created
    headers: {}
    body:
      string: '{"cuentaId":"AC-0007"}'
  harness:
    row: 4685
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"DEPOSITO;AC-0006;900000;60"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"status":"recieved","operacionId":"OP-0006"}'
  harness:
    row: 4686
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0006;AC-0007;150000;80"}'
  response:
    status:
      code: 422
      message: Unprocessable Entity
    headers: {}
    body:
      string: '{"error":"E506","mensaje":"límite excedido"}'
  harness:
    row: 4687
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: !!binary |
      eyJtIjoiQUxUQTvArzs4NSJ9
  response:
    status:
      code: 201
      message: Created
    headers: {}
    body:
      string: '{"cuentaId":"AC-0008"}'
  harness:
    row: 4688
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"TRANSFER;AC-0004;AC-0008;150000;8"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"status":"recieved","operacionId":"OP-0007"}'
  harness:
    row: 4689
    fidelity: parsed-json
version: 1
