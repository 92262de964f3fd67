from django import template

from planning import display

register = template.Library()
register.filter("marked", display.marked)
