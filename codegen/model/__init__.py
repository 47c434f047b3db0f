"""The resolved model, where every stage meets, and the questions that they all ask of it."""
