"""Other people's formats: spreadsheets, Foundry VTT and Markdown."""
