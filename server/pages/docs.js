const domNode = document.getElementById("docs");
window.SwaggerUIBundle({ domNode, url: domNode.dataset.spec, deepLinking: true, validatorUrl: null });
