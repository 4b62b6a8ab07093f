function order = heaviestFirst(weights)
[~, order] = sort(weights, 'descend');
end
