// The API's description, from OpenAPI.

function RoutesView() {
  const { value, error } = useAnswer(() => request("GET", "openapi.json"), []);
  if (!value) return html`<${Problem} text=${error?.message} />`;
  const resolve = (schema) => value.components.schemas[schema?.$ref?.split("/").pop()] ?? schema ?? {};
  const typeOf = (schema) =>
    schema.enum?.map((each) => JSON.stringify(each)).join(" | ")
    ?? schema.anyOf?.filter(({ type }) => type !== "null").map(resolve).map(typeOf).join(" | ")
    ?? (schema.items ? `list of ${typeOf(resolve(schema.items))}` : null)
    ?? (schema.properties ? `{${Object.keys(schema.properties).join(", ")}}` : schema.type);
  const prose = (text = "") => text.split("`").map((part, at) => (at % 2 ? html`<code>${part}</code>` : part));
  const field = (name, schema, required) => html`<li>
    <code>${name}</code> (${typeOf(resolve(schema))}${required && ", required"}) ${prose(schema.description)}
  </li>`;
  const routes = Object.entries(value.paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([method, operation]) => ({ path, method, ...operation })));
  return html`<div id="routes">${[...Map.groupBy(routes, ({ tags }) => tags[0])].map(([protocol, own]) => html`
    <h2>${protocol}</h2>
    ${own.map(({ path, method, description, parameters = [], requestBody }) => {
      const body = resolve(requestBody?.content["application/json"].schema);
      return html`<details>
        <summary><code>${method.toUpperCase()} ${path}</code> ${prose(description)}</summary>
        <ul>
          ${parameters.map(({ name, schema, required }) => field(name, schema, required))}
          ${Object.entries(body.properties ?? {}).map(([name, schema]) => field(name, schema, body.required?.includes(name)))}
        </ul>
      </details>`;
    })}`)}</div>`;
}
