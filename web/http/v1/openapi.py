"""The OpenAPI 3.1 document of the memory routes, made from their models."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaMode, models_json_schema

from oboete_memory.scribe import MAX_ID
from web.http.v1.memory import Operation
from web.protocol.bots import Failure

Json = dict[str, Any]

_SCHEMAS = "#/components/schemas/"
_HEADERS = {
    "X-User-Id": "Whose memory to use.",
    "X-Sdk-App-Id": "The same user id in two apps is two people.",
    "X-Time-Zone": "The user's, such as Asia/Tokyo: for a plan's date, and for helplines.",
    "X-Region": "The user's country in two letters, for helplines.",
}


def document(operations: list[Operation]) -> Json:
    models: list[tuple[type[BaseModel], JsonSchemaMode]] = [(Failure, "serialization")]
    paths: dict[str, Json] = {}
    for each in operations:
        paths.setdefault(each.path, {})[each.method.lower()] = _described(each)
        if each.takes and each.method != "GET":
            models.append((each.takes, "validation"))
        if isinstance(each.gives, type):
            models.append((each.gives, "serialization"))
    _, schemas = models_json_schema(models, ref_template=_SCHEMAS + "{model}")
    return {
        "openapi": "3.1.0",
        "info": {"title": "Oboete's memory routes", "version": "1"},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": schemas["$defs"],
            "securitySchemes": {
                "token": {"type": "http", "scheme": "bearer", "description": "OBOETE_GATEWAY_TOKEN"}
            },
        },
    }


def _described(operation: Operation) -> Json:
    text = {"type": "string", "maxLength": MAX_ID}
    parameters = [
        {"name": name, "in": "header", "required": name == "X-User-Id", "schema": text}
        | {"description": description}
        for name, description in _HEADERS.items()
    ]
    if "{id}" in operation.path:
        parameters.append({"name": "id", "in": "path", "required": True, "schema": text})
    described: Json = {
        "operationId": operation.run.__name__,
        "summary": operation.summary,
        "parameters": parameters,
        "responses": _success(operation) | {"default": {"description": "Refused"} | _json(Failure)},
    }
    if operation.takes and operation.method == "GET":
        fields = operation.takes.model_json_schema()["properties"]
        parameters += [{"name": name, "in": "query", "schema": fields[name]} for name in fields]
    elif operation.takes:
        described["requestBody"] = {"required": True} | _json(operation.takes)
    return described


def _success(operation: Operation) -> Json:
    if operation.gives is None:
        return {"204": {"description": "Done"}}
    if isinstance(operation.gives, tuple):
        return {"200": {"description": "The file", "content": {k: {} for k in operation.gives}}}
    return {"200": {"description": "Done"} | _json(operation.gives)}


def _json(model: type[BaseModel]) -> Json:
    return {"content": {"application/json": {"schema": {"$ref": _SCHEMAS + model.__name__}}}}
