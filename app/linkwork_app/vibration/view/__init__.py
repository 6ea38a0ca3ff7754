"""How a vibration model looks: its scenes, diagram and plots. No widgets."""
