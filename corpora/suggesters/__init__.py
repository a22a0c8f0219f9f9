"""The suggesters, which join the services to the engine. `base` has their contract, and `running` runs them."""
