// The API reference: Swagger UI on this server's own schema.

import "./masthead.js";

// Swagger UI sets the HTML of the schema's Markdown itself, after its own sanitiser. No user's text is in it.
window.trustedTypes?.createPolicy("default", { createHTML: (markup) => markup });

SwaggerUIBundle({
  url: "openapi.json",
  domNode: document.getElementById("reference"),
  deepLinking: true,
  tryItOutEnabled: true,
  defaultModelsExpandDepth: 0,
});
