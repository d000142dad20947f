"""The fast bots of every game that is written as Rules."""
