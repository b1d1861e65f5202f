harness:
  format: 1
  source:
    tool: harness record
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:8471/login
    headers:
      Host:
      - 127.0.0.1:8472
      User-Agent:
      - python-requests/2.34.2
      Accept-Encoding:
      - gzip, deflate, br
      Accept:
      - '*/*'
      Connection:
      - keep-alive
      Content-Length:
      - '14'
      Content-Type:
      - application/x-www-form-urlencoded
    body: password=${PASSWORD_2}
  response:
    status:
      code: 401
      message: UNAUTHORIZED
    headers:
      Server:
      - gunicorn
      Date:
      - Fri, 25 Dec 2026 15:20:46 GMT
      Connection:
      - close
      Content-Type:
      - application/json
      Content-Length:
      - '27'
      X-Request-Id:
      - 91376645-4472-4300-b65e-efd3a2d6d894
    body:
      string: |
        {"error":"wrong password"}
  harness:
    fidelity: bytes
    headers: complete
    secrets:
    - PASSWORD_2
    refused:
    - PASSWORD_2
- request:
    method: POST
    uri: http://127.0.0.1:8471/login
    headers:
      Host:
      - 127.0.0.1:8472
      User-Agent:
      - python-requests/2.34.2
      Accept-Encoding:
      - gzip, deflate, br
      Accept:
      - '*/*'
      Connection:
      - keep-alive
      Content-Length:
      - '25'
      Content-Type:
      - application/x-www-form-urlencoded
    body: password=${PASSWORD:form}
  response:
    status:
      code: 200
      message: OK
    headers:
      Server:
      - gunicorn
      Date:
      - Fri, 25 Dec 2026 15:20:46 GMT
      Connection:
      - close
      Content-Type:
      - application/json
      Content-Length:
      - '31'
      Set-Cookie:
      - SID=${SID}; Path=/
      X-Request-Id:
      - fdf0b317-93b9-4db0-9d4d-4bff15c0e2ad
    body:
      string: |
        {"csrf_token":"${CSRF_TOKEN}"}
  harness:
    fidelity: bytes
    headers: complete
    secrets:
    - CSRF_TOKEN
    - PASSWORD
    - SID
    issued:
    - CSRF_TOKEN
    - SID
- request:
    method: POST
    uri: http://127.0.0.1:8471/things
    headers:
      Host:
      - 127.0.0.1:8472
      User-Agent:
      - python-requests/2.34.2
      Accept-Encoding:
      - gzip, deflate, br
      Accept:
      - '*/*'
      Connection:
      - keep-alive
      X-CSRF-Token:
      - ${CSRF_TOKEN}
      Cookie:
      - SID=${SID}
      Content-Length:
      - '13'
      Content-Type:
      - application/json
    body: '{"name": "a"}'
  response:
    status:
      code: 201
      message: CREATED
    headers:
      Server:
      - gunicorn
      Date:
      - Fri, 25 Dec 2026 15:20:46 GMT
      Connection:
      - close
      Content-Type:
      - application/json
      Content-Length:
      - '111'
      Location:
      - http://127.0.0.1:8471/things/83ae8f66-2b5b-4b62-9d49-8e6c1b506291
      X-Request-Id:
      - 5d6ec9a0-10c8-4c9d-8b1a-0df3952dbfec
    body:
      string: |
        {"day":"2026-12-25","id":"83ae8f66-2b5b-4b62-9d49-8e6c1b506291","made":"2026-12-25T15:20:46+00:00","name":"a"}
  harness:
    fidelity: bytes
    headers: complete
    secrets:
    - CSRF_TOKEN
    - SID
- request:
    method: GET
    uri: http://127.0.0.1:8471/things/83ae8f66-2b5b-4b62-9d49-8e6c1b506291
    headers:
      Host:
      - 127.0.0.1:8472
      User-Agent:
      - python-requests/2.34.2
      Accept-Encoding:
      - gzip, deflate, br
      Accept:
      - '*/*'
      Connection:
      - keep-alive
      X-CSRF-Token:
      - ${CSRF_TOKEN}
      Cookie:
      - SID=${SID}
    body: null
  response:
    status:
      code: 200
      message: OK
    headers:
      Server:
      - gunicorn
      Date:
      - Fri, 25 Dec 2026 15:20:46 GMT
      Connection:
      - close
      Content-Type:
      - application/json
      Content-Length:
      - '111'
      X-Request-Id:
      - 0d14e291-8662-4545-b2d7-6210b78b4f37
    body:
      string: |
        {"day":"2026-12-25","id":"83ae8f66-2b5b-4b62-9d49-8e6c1b506291","made":"2026-12-25T15:20:46+00:00","name":"a"}
  harness:
    fidelity: bytes
    headers: complete
    secrets:
    - CSRF_TOKEN
    - SID
- request:
    method: POST
    uri: http://127.0.0.1:8471/things
    headers:
      Host:
      - 127.0.0.1:8472
      User-Agent:
      - python-requests/2.34.2
      Accept-Encoding:
      - gzip, deflate, br
      Accept:
      - '*/*'
      Connection:
      - keep-alive
      X-CSRF-Token:
      - ${CSRF_TOKEN}
      Cookie:
      - SID=${SID}
      Content-Length:
      - '13'
      Content-Type:
      - application/json
    body: '{"name": "b"}'
  response:
    status:
      code: 201
      message: CREATED
    headers:
      Server:
      - gunicorn
      Date:
      - Fri, 25 Dec 2026 15:20:46 GMT
      Connection:
      - close
      Content-Type:
      - application/json
      Content-Length:
      - '111'
      Location:
      - http://127.0.0.1:8471/things/100a42bd-640f-4c29-af0e-a7537697bad8
      X-Request-Id:
      - 95156137-2b67-4e57-bb5b-9a213a8da772
    body:
      string: |
        {"day":"2026-12-25","id":"100a42bd-640f-4c29-af0e-a7537697bad8","made":"2026-12-25T15:20:46+00:00","name":"b"}
  harness:
    fidelity: bytes
    headers: complete
    secrets:
    - CSRF_TOKEN
    - SID
- request:
    method: GET
    uri: http://127.0.0.1:8471/things/100a42bd-640f-4c29-af0e-a7537697bad8
    headers:
      Host:
      - 127.0.0.1:8472
      User-Agent:
      - python-requests/2.34.2
      Accept-Encoding:
      - gzip, deflate, br
      Accept:
      - '*/*'
      Connection:
      - keep-alive
      X-CSRF-Token:
      - ${CSRF_TOKEN}
      Cookie:
      - SID=${SID}
    body: null
  response:
    status:
      code: 200
      message: OK
    headers:
      Server:
      - gunicorn
      Date:
      - Fri, 25 Dec 2026 15:20:46 GMT
      Connection:
      - close
      Content-Type:
      - application/json
      Content-Length:
      - '111'
      X-Request-Id:
      - b94b9058-4b70-45fb-b26b-eaf0953a2719
    body:
      string: |
        {"day":"2026-12-25","id":"100a42bd-640f-4c29-af0e-a7537697bad8","made":"2026-12-25T15:20:46+00:00","name":"b"}
  harness:
    fidelity: bytes
    headers: complete
    secrets:
    - CSRF_TOKEN
    - SID
- request:
    method: GET
    uri: http://127.0.0.1:8471/tags
    headers:
      Host:
      - 127.0.0.1:8472
      User-Agent:
      - python-requests/2.34.2
      Accept-Encoding:
      - gzip, deflate, br
      Accept:
      - '*/*'
      Connection:
      - keep-alive
      X-CSRF-Token:
      - ${CSRF_TOKEN}
      Cookie:
      - SID=${SID}
    body: null
  response:
    status:
      code: 200
      message: OK
    headers:
      Server:
      - gunicorn
      Date:
      - Fri, 25 Dec 2026 15:20:46 GMT
      Connection:
      - close
      Content-Type:
      - application/json
      Content-Length:
      - '59'
      X-Request-Id:
      - 57663902-51f6-47aa-a930-903b2a675912
    body:
      string: |
        {"tags":["l","d","a","k","i","e","g","f","c","h","j","b"]}
  harness:
    fidelity: bytes
    headers: complete
    secrets:
    - CSRF_TOKEN
    - SID
- request:
    method: GET
    uri: http://127.0.0.1:8471/page
    headers:
      Host:
      - 127.0.0.1:8472
      User-Agent:
      - python-requests/2.34.2
      Accept-Encoding:
      - gzip, deflate, br
      Accept:
      - '*/*'
      Connection:
      - keep-alive
      X-CSRF-Token:
      - ${CSRF_TOKEN}
      Cookie:
      - SID=${SID}
    body: null
  response:
    status:
      code: 200
      message: OK
    headers:
      Server:
      - gunicorn
      Date:
      - Fri, 25 Dec 2026 15:20:46 GMT
      Connection:
      - close
      Content-Type:
      - text/html; charset=utf-8
      Content-Length:
      - '51'
      X-Request-Id:
      - 3050dedd-2783-4a1a-9bea-1b785a9b3c99
    body:
      string: <p>Rendered at 2026-12-25 15:20:46.542738 by us</p>
  harness:
    fidelity: bytes
    headers: complete
    secrets:
    - CSRF_TOKEN
    - SID
version: 1
