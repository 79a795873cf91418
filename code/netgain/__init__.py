"""Does a neural network beat simpler models on this table, and how far can its number be trusted?"""
