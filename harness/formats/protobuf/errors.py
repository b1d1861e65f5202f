"""Describe the messages of gRPC's error details that no service's own schema brings along."""

from google.protobuf import text_format
from google.protobuf.descriptor_pb2 import FileDescriptorProto

STATUS = ".google.rpc.Status"
# Of the standard details only this one has a map, whose order a reader must know to ignore.
_DESCRIBED = """
syntax: "proto3"
message_type {
  name: "Status"
  field { number: 1 name: "code" type: TYPE_INT32 }
  field { number: 2 name: "message" type: TYPE_STRING }
  field {
    number: 3 name: "details" label: LABEL_REPEATED
    type: TYPE_MESSAGE type_name: ".google.protobuf.Any"
  }
}
message_type {
  name: "ErrorInfo"
  field { number: 1 name: "reason" type: TYPE_STRING }
  field { number: 2 name: "domain" type: TYPE_STRING }
  field {
    number: 3 name: "metadata" label: LABEL_REPEATED
    type: TYPE_MESSAGE type_name: ".google.rpc.ErrorInfo.Entry"
  }
  nested_type {
    name: "Entry" options { map_entry: true }
    field { number: 1 name: "key" type: TYPE_STRING }
    field { number: 2 name: "value" type: TYPE_STRING }
  }
}
"""
ERRORS = text_format.Parse(_DESCRIBED, FileDescriptorProto())
