// The few fields of OTLP's messages that the tests look at. A program would generate all of them from the protocol.
import { create, createFileRegistry } from "@bufbuild/protobuf";
import {
  FieldDescriptorProto_Label as Label,
  FieldDescriptorProto_Type as Type,
  FileDescriptorProtoSchema,
} from "@bufbuild/protobuf/wkt";

const scalar = (name: string, number: number, type: Type) => ({ name, number, type });
const list = (name: string, number: number, of: string) => ({
  ...scalar(name, number, Type.MESSAGE),
  label: Label.REPEATED,
  typeName: `.${of}`,
});
const messageType = Object.entries({
  ExportTraceServiceRequest: [list("resource_spans", 1, "ResourceSpans")],
  ResourceSpans: [list("scope_spans", 2, "ScopeSpans")],
  ScopeSpans: [list("spans", 2, "Span")],
  Span: [
    scalar("trace_id", 1, Type.BYTES),
    scalar("name", 5, Type.STRING),
    scalar("start_time_unix_nano", 7, Type.FIXED64),
  ],
  Status: [scalar("message", 2, Type.STRING)],
}).map(([name, field]) => ({ name, field }));

const file = create(FileDescriptorProtoSchema, { name: "otlp.proto", syntax: "proto3", messageType });
const registry = createFileRegistry(file, () => undefined);

export const ExportTraceServiceRequestSchema = registry.getMessage("ExportTraceServiceRequest")!;
export const StatusSchema = registry.getMessage("Status")!;
