harness:
  format: 2
  source:
    tool: harness record
interactions:
- request:
    method: POST
    uri: http://127.0.0.1:24233/sales
    headers:
      Host:
      - 127.0.0.1:8473
      User-Agent:
      - python-requests/2.34.2
      Accept-Encoding:
      - gzip, deflate, br
      Accept:
      - '*/*'
      Connection:
      - keep-alive
      Content-Length:
      - '0'
    body: null
  response:
    status:
      code: 200
      message: OK
    headers:
      Server:
      - gunicorn
      Date:
      - Sun, 27 Dec 2026 11:41:14 GMT
      Connection:
      - close
      Content-Type:
      - application/json
      Content-Length:
      - '60'
    body:
      string: |
        {"id":"34ae8f70-3f29-45fd-b4af-201a7654a3b1","label":"tea"}
  harness:
    fidelity: bytes
    headers: complete
    at: '2026-12-27T11:41:14.856+00:00'
    took_ms: 54
    watched:
      bank: http://127.0.0.1:34307
    calls:
    - to: bank
      request:
        method: POST
        uri: http://127.0.0.1:8472/charges
        headers:
          Host:
          - 127.0.0.1:34307
          User-Agent:
          - python-requests/2.34.2
          Accept-Encoding:
          - gzip, deflate, br
          Accept:
          - '*/*'
          Connection:
          - keep-alive
          Content-Length:
          - '62'
          Content-Type:
          - application/json
        body: '{"sale": "34ae8f70-3f29-45fd-b4af-201a7654a3b1", "cents": 500}'
      response:
        status:
          code: 200
          message: OK
        headers:
          Server:
          - gunicorn
          Date:
          - Sun, 27 Dec 2026 11:41:14 GMT
          Connection:
          - close
          Content-Type:
          - application/json
          Content-Length:
          - '14'
        body:
          string: |
            {"paid":true}
      harness:
        fidelity: bytes
        headers: complete
        at: '2026-12-27T11:41:14.873+00:00'
        took_ms: 13
- request:
    method: POST
    uri: http://127.0.0.1:24233/sales/34ae8f70-3f29-45fd-b4af-201a7654a3b1/close
    headers:
      Host:
      - 127.0.0.1:8473
      User-Agent:
      - python-requests/2.34.2
      Accept-Encoding:
      - gzip, deflate, br
      Accept:
      - '*/*'
      Connection:
      - keep-alive
      Content-Length:
      - '0'
    body: null
  response:
    status:
      code: 200
      message: OK
    headers:
      Server:
      - gunicorn
      Date:
      - Sun, 27 Dec 2026 11:41:14 GMT
      Connection:
      - close
      Content-Type:
      - application/json
      Content-Length:
      - '14'
    body:
      string: |
        {"total":500}
  harness:
    fidelity: bytes
    headers: complete
    at: '2026-12-27T11:41:14.921+00:00'
    took_ms: 27
    watched:
      bank: http://127.0.0.1:34307
    state:
      till:
        at: '2026-12-27T11:41:16.957+00:00'
        took_ms: 0
        rows: |
          {
            "sales": {
              "inserted": [
                {
                  "at": "2026-12-27T11:41:14.889415+00:00",
                  "cents": 500,
                  "id": "34ae8f70-3f29-45fd-b4af-201a7654a3b1",
                  "seal": "cafe",
                  "status": "closed"
                }
              ],
              "changed": [],
              "deleted": []
            }
          }
      count:
        at: '2026-12-27T11:41:18.609+00:00'
        took_ms: 0
        output: |
          [(1,)]
version: 1
