"""Send requests and receive answers: over HTTP/1.1, or to an app in this process."""
