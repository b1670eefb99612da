"""Evenhand: is this card game balanced, and which numbers would fix it?"""
