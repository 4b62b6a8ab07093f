"""The bundled data, and the builder that makes it from folders of spam and ham."""
