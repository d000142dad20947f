"""What users' bots and games both need: reading their code, and sending it elsewhere."""
