"""Planning from the web app: what the operator drew and chose, and the plan that is kept in step with it."""
