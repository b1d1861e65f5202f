harness:
  format: 1
  about: arguments that do not confirm HALT; invalid bytes without state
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
    body: '{"m":" HALT;1;19"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E301","mensaje":"comando desconocido ","sugerencia":"HALT"}'
  harness:
    row: 4462
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"HALT; 1;19"}'
  response:
    status:
      code: 409
      message: Conflict
    headers: {}
    body:
      string: '{"error":"E520","mensaje":"operación destructiva: detiene el servicio; reenvía con confirmación"}'
  harness:
    row: 4466
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"HALT;1 ;19"}'
  response:
    status:
      code: 409
      message: Conflict
    headers: {}
    body:
      string: '{"error":"E520","mensaje":"operación destructiva: detiene el servicio; reenvía con confirmación"}'
  harness:
    row: 4468
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"HALT;0;22"}'
  response:
    status:
      code: 409
      message: Conflict
    headers: {}
    body:
      string: '{"error":"E520","mensaje":"operación destructiva: detiene el servicio; reenvía con confirmación"}'
  harness:
    row: 4474
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"HALT;2;16"}'
  response:
    status:
      code: 409
      message: Conflict
    headers: {}
    body:
      string: '{"error":"E520","mensaje":"operación destructiva: detiene el servicio; reenvía con confirmación"}'
  harness:
    row: 4476
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":"HALT;;19"}'
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E104","mensaje":"segmento vacío"}'
  harness:
    row: 4480
    fidelity: parsed-json
- request:
    method: POST
    uri: http://oracle.invalid/msg
    headers:
      Authorization:
      - Bearer ${CAJA_TOKEN}
      Content-Type:
      - application/json
    body: '{"m":5,"m":"PING;64"}'
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"pong":true}'
  harness:
    row: 4658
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
      eyJtIjoiUElORzs2NCJ9/w==
  response:
    status:
      code: 400
      message: Bad Request
    headers: {}
    body:
      string: '{"error":"E100","mensaje":"json inválido"}'
  harness:
    row: 4659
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
      eyJtIjoiUElORzs2NIAifQ==
  response:
    status:
      code: 200
      message: OK
    headers: {}
    body:
      string: '{"pong":true}'
  harness:
    row: 4662
    fidelity: parsed-json
version: 1
